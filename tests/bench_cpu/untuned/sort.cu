// Each block sorts its keys in shared memory, with a bitonic network.
//@ const n = 1 << 20
//@ buffer float in[n] = rand(1)
//@ buffer float out[n]
//@ launch sort<<<n / 256, 256>>>(out, in)

__global__ void sort(float *out, const float *in)
{
    __shared__ float keys[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
    keys[t] = in[i];
    __syncthreads();
    for (int run = 2; run <= 256; run *= 2) {
        for (int gap = run / 2; gap > 0; gap /= 2) {
            int other = t ^ gap;
            if (other > t) {
                float a = keys[t], b = keys[other];
                if ((a > b) == ((t & run) == 0)) {
                    keys[t] = b;
                    keys[other] = a;
                }
            }
            __syncthreads();
        }
    }
    out[i] = keys[t];
}
