// Heat flows through a plate
// Each step reads one buffer and writes the other; in place, a cell would
// race with its neighbours. Drag the slider over the launches to watch
// the hot spots spread and fade.

//@ const n = 96
//@ const steps = 60
//@ const wave = 4 * M_PI / n
//@ buffer float heat[n][n] = cos(wave * i) * cos(wave * j) + cos(3 * wave * i) * cos(3 * wave * j)
//@ buffer float next[n][n]
//@ repeat steps
//@ launch diffuse<<<dim3(ceil_div(n, 16), ceil_div(n, 16)), dim3(16, 16)>>>(next, heat, n)
//@ swap heat, next
//@ end
// Each wave keeps its shape, and shrinks by a known factor in every step.
//@ expect heat[i][j] = sum(m, 2, pow(0.2 + 0.8 * cos((2 * m + 1) * wave), steps) * cos((2 * m + 1) * wave * i) * cos((2 * m + 1) * wave * j))

__global__ void diffuse(float *next, const float *heat, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    // The plate wraps around at its edges.
    float around = heat[y * n + (x + 1) % n] + heat[y * n + (x + n - 1) % n]
                 + heat[(y + 1) % n * n + x] + heat[(y + n - 1) % n * n + x];
    next[y * n + x] = 0.2f * (heat[y * n + x] + around);
}
