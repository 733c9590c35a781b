// Streaming: three arrays, one multiply-add.
//@ const n = 1 << 24
//@ const block = 256
//@ buffer float x[n] = rand(1)
//@ buffer float y[n] = rand(2)
//@ buffer float out[n]
//@ launch saxpy<<<ceil_div(n, block), block>>>(out, x, y, 1.5f, n)

__global__ void saxpy(float *out, const float *x, const float *y, float a, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = a * x[i] + y[i];
}
