// The nearest of 40 centres, for points of 6 coordinates.
//@ const n = 250000
//@ buffer float points[n][6] = rand(1)
//@ buffer float centres[40][6] = rand(2)
//@ buffer int label[n]
//@ launch nearest<<<ceil_div(n, 128), 128>>>(label, points, centres, n, 40, 6)

__global__ void nearest(int *label, const float *points, const float *centres, int n, int count, int axes)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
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
