__kernel void search(__global int *place, __global const int *keys, __global const int *sorted, int n, int count)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    int low = 0, high = count, key = keys[i];
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    place[i] = low;
}
