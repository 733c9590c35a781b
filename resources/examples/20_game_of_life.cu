// Conway's Game of Life
// A field of gliders. After every four generations each has moved one
// cell down and one to the right, which gives an exact answer to expect.
// Try `randint(0, 2, 1)` as the fill.

//@ const n = 64
//@ const moves = 6
//@ buffer unsigned char cells[n][n] = i % 16 < 3 && j % 16 < 3 && 0b111100010 >> (i % 16 * 3 + j % 16) & 1
//@ buffer unsigned char next[n][n]
//@ repeat 4 * moves
//@ launch live<<<dim3(ceil_div(n, 16), ceil_div(n, 16)), dim3(16, 16)>>>(next, cells, n)
//@ swap cells, next
//@ end
//@ expect cells[y][x] = cells[(y + n - moves) % n][(x + n - moves) % n]

__global__ void live(unsigned char *next, const unsigned char *cells, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    int alive = 0; // In the 3 x 3 square, this cell included.
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            alive += cells[(y + dy + n) % n * n + (x + dx + n) % n];
    next[y * n + x] = alive == 3 || (alive == 4 && cells[y * n + x]);
}
