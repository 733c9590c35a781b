// A grid-stride loop
// Each thread takes many elements, a whole grid apart, so any grid fits
// any size. The host function gives the right answer and a time to beat.
// Try the sweep.

//@ const n = 1000000
//@ const threads = 256
//@ buffer float x[n] = rand(1)
//@ buffer float y[n] = rand(2)
//@ launch saxpy<<<256, threads>>>(y, x, 2.5f, n)
//@ host saxpyOnHost(y, x, 2.5f, n)
//@ sweep threads = 32, 64, 128, 256, 512, 1024

__global__ void saxpy(float *y, const float *x, float a, int n)
{
    for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < n; at += gridDim.x * blockDim.x)
        y[at] += a * x[at];
}

void saxpyOnHost(float *y, const float *x, float a, int n)
{
    for (int at = 0; at < n; ++at)
        y[at] += a * x[at];
}
