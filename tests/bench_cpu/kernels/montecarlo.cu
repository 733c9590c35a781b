// Integer arithmetic in a loop: darts from a xorshift generator.
//@ const n = 1 << 17
//@ buffer int hits[n]
//@ launch darts<<<n / 256, 256>>>(hits, 512)

__global__ void darts(int *hits, int throws)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, state = i * 2654435761u + 1;
    int inside = 0;
    for (int t = 0; t < throws; ++t) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        float x = (state & 0xFFF) / 4096.0f, y = (state >> 20) / 4096.0f;
        inside += x * x + y * y < 1.0f;
    }
    hits[i] = inside;
}
