// One generation of Conway's Life on a torus.
//@ const n = 2001
//@ buffer int now[n][n] = randint(0, 2, 1)
//@ buffer int next[n][n]
//@ launch live<<<dim3(ceil_div(n, 16), ceil_div(n, 16)), dim3(16, 16)>>>(next, now, n)

__global__ void live(int *next, const int *now, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    int alive = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            alive += now[(y + dy + n) % n * n + (x + dx + n) % n];
    next[y * n + x] = alive == 3 || (alive == 4 && now[y * n + x]);
}
