__kernel void nearest(__global int *label, __global const float *points, __global const float *centres,
                      int n, int count, int axes)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    float least = 1e30f;
    int best = 0;
    for (int c = 0; c < count; ++c) {
        float square = 0;
        for (int a = 0; a < axes; ++a) {
            float gap = points[i * axes + a] - centres[c * axes + a];
            square += gap * gap;
        }
        if (square < least) {
            least = square;
            best = c;
        }
    }
    label[i] = best;
}
