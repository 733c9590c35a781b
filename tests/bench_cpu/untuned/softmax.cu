// A thread for each row of 50.
//@ const n = 80000
//@ buffer float in[n][50] = randn(1)
//@ buffer float out[n][50]
//@ launch softmax<<<ceil_div(n, 64), 64>>>(out, in, n, 50)

__global__ void softmax(float *out, const float *in, int n, int width)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float most = -1e30f, sum = 0;
    for (int k = 0; k < width; ++k)
        most = fmaxf(most, in[i * width + k]);
    for (int k = 0; k < width; ++k)
        sum += expf(in[i * width + k] - most);
    for (int k = 0; k < width; ++k)
        out[i * width + k] = expf(in[i * width + k] - most) / sum;
}
