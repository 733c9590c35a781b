// A binary search for each key.
//@ const n = 1000000
//@ buffer int sorted[50000] = iota
//@ buffer int keys[n] = randint(0, 50000, 1)
//@ buffer int place[n]
//@ launch search<<<ceil_div(n, 256), 256>>>(place, keys, sorted, n, 50000)

__global__ void search(int *place, const int *keys, const int *sorted, int n, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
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
