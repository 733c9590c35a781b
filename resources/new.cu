//@ const n = 1000
//@ buffer float in[n] = rand(1)
//@ buffer float out[n]
//@ launch kernel<<<ceil_div(n, 256), 256>>>(out, in, n)
//@ expect out[i] = in[i]

__global__ void kernel(float *out, const float *in, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i];
}
