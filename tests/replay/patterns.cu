// Access patterns, with what Nsight Compute 2025.3 counted for each on an H200 (nvcc 13.0, sm_90): global requests,
// global sectors and shared wavefronts, loads and stores together. They are counted, not checked: some have races.
//@ buffer float in[16384] = ones
//@ buffer float out[16384] = zeros

// counted: 16 288 0
//@ launch column<<<4, 64>>>(out, in, 256)
__global__ void column(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((float *)out)[i] = ((const float *)in)[t * 64 + blockIdx.x];
}

// counted: 16 64 0
//@ launch reversed<<<4, 64>>>(out, in, 256)
__global__ void reversed(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((float *)out)[i] = ((const float *)in)[255 - i];
}

// counted: 16 40 0
//@ launch broadcast<<<4, 64>>>(out, in, 256)
__global__ void broadcast(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((float *)out)[i] = ((const float *)in)[blockIdx.x];
}

// counted: 16 508 0
//@ launch scattered<<<4, 64>>>(out, in, 256)
__global__ void scattered(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((float *)out)[i * 37 % 1021] = ((const float *)in)[i * i % 4093];
}

// counted: 14 58 0
//@ launch tail<<<4, 64>>>(out, in, 256)
__global__ void tail(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n - 55)
        ((float *)out)[i] = ((const float *)in)[i + 3];
}

// counted: 16 64 0
//@ launch oddLanes<<<4, 64>>>(out, in, 256)
__global__ void oddLanes(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i & 1)
        ((float *)out)[i] = ((const float *)in)[i];
}

// counted: 6 46 0
//@ launch narrowBlock<<<1, dim3(10, 7)>>>(out, in, 256)
__global__ void narrowBlock(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    ((float *)out)[threadIdx.y * 100 + t] = ((const float *)in)[t * 100 + threadIdx.y];
}

// counted: 16 64 0
//@ launch shorts<<<4, 64>>>(out, in, 256)
__global__ void shorts(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((short *)out)[i] = ((const short *)in)[3 * i];
}

// counted: 16 136 0
//@ launch doubles<<<4, 64>>>(out, in, 256)
__global__ void doubles(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((double *)out)[i] = ((const double *)in)[i + 1];
}

// counted: 16 72 0
//@ launch doubleBroadcast<<<4, 64>>>(out, in, 256)
__global__ void doubleBroadcast(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((double *)out)[i] = ((const double *)in)[i % 4];
}

// counted: 16 64 0
//@ launch doublePairs<<<4, 64>>>(out, in, 256)
__global__ void doublePairs(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((double *)out)[i % 16] = ((const double *)in)[i / 2];
}

// counted: 16 384 0
//@ launch quads<<<4, 64>>>(out, in, 256)
__global__ void quads(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((float4 *)out)[i] = ((const float4 *)in)[2 * i];
}

// counted: 16 136 0
//@ launch quadBroadcast<<<4, 64>>>(out, in, 256)
__global__ void quadBroadcast(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((float4 *)out)[i] = ((const float4 *)in)[0];
}

// counted: 16 64 0
//@ launch quadRepeats<<<4, 64>>>(out, in, 256)
__global__ void quadRepeats(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((float4 *)out)[i % 8] = ((const float4 *)in)[i % 8];
}

// counted: 48 576 0
//@ launch triples<<<4, 64>>>(out, in, 256)
__global__ void triples(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    ((float3 *)out)[i] = ((const float3 *)in)[i];
}

// counted: 16 160 0
//@ launch member<<<4, 64>>>(out, in, 256)
__global__ void member(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = ((const float4 *)in)[i].y;
}

// counted: 24 288 0
//@ launch twoMembers<<<4, 64>>>(out, in, 256)
__global__ void twoMembers(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 v = ((const float4 *)in)[i];
    out[i] = v.x + v.w;
}

// counted: 16 160 0
//@ launch oneMemberOfCopy<<<4, 64>>>(out, in, 256)
__global__ void oneMemberOfCopy(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 v = ((const float4 *)in)[i];
    out[i] = v.z;
}

// counted: 32 144 0
//@ launch readOnly<<<4, 64>>>(out, in, 256)
__global__ void readOnly(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __ldg(in + i) + __ldg(in + i + 1) + __ldg(in + i + 2);
}

// counted: 96 381 0
//@ launch strideLoop<<<2, 64>>>(out, in, 256)
__global__ void strideLoop(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int j = i; j < 4 * n - 10; j += gridDim.x * blockDim.x)
        out[j] += in[j];
}

// differs, since ptxas unrolls this loop, which lanes leave at different times: 32 192 0
//@ launch unevenLoop<<<2, 64>>>(out, in, 256)
__global__ void unevenLoop(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int j = 0; j < t % 7; ++j)
        sum += in[j * 64 + t];
    out[i] = sum;
}

// counted: 68 2064 0
//@ launch rowSums<<<2, 64>>>(out, in, 256)
__global__ void rowSums(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int j = 0; j < n / 16; ++j)
        sum += in[i * 16 + j];
    out[i] = sum;
}

// counted: 4 16 0
//@ launch atomic<<<2, 64>>>(out, in, 256)
__global__ void atomic(float *out, const float *in, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(out + i % 5, in[i]);
}

// counted: 16 80 0
//@ launch twoWays<<<2, 64>>>(out, in, 256)
__global__ void twoWays(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (t % 3 == 0)
        out[i] = in[i];
    else
        out[i + 1000] = in[2 * i] * 2;
}

// counted: 2 8 3
//@ launch bankStride2<<<1, 32>>>(out, in, 256)
__global__ void bankStride2(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float s[1024];
    s[2 * t] = ((const float *)in)[t];
    __syncthreads();
    ((float *)out)[t] = s[3 * t];
}

// counted: 2 8 16
//@ launch bankStride8<<<1, 32>>>(out, in, 256)
__global__ void bankStride8(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float s[1024];
    s[8 * t] = ((const float *)in)[t];
    __syncthreads();
    ((float *)out)[t] = s[t / 4 * 32];
}

// counted: 2 8 2
//@ launch bankBroadcast<<<1, 32>>>(out, in, 256)
__global__ void bankBroadcast(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float s[1024];
    s[t / 2] = ((const float *)in)[t];
    __syncthreads();
    ((float *)out)[t] = s[n];
}

// counted: 2 8 9
//@ launch bankScattered<<<1, 32>>>(out, in, 256)
__global__ void bankScattered(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float s[1024];
    s[t * t % 1021] = ((const float *)in)[t];
    __syncthreads();
    ((float *)out)[t] = s[t * 37 % 256];
}

// counted: 2 2 9
//@ launch bankBytes<<<1, 32>>>(out, in, 256)
__global__ void bankBytes(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ char s[1024];
    s[t] = ((const char *)in)[t];
    __syncthreads();
    ((char *)out)[t] = s[t * 64 % 1024];
}

// counted: 2 4 17
//@ launch bankShorts<<<1, 32>>>(out, in, 256)
__global__ void bankShorts(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ short s[1024];
    s[t * 2] = ((const short *)in)[t];
    __syncthreads();
    ((short *)out)[t] = s[t * 32 % 1024];
}

// counted: 2 16 4
//@ launch bankDouble0<<<1, 32>>>(out, in, 256)
__global__ void bankDouble0(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[t];
}

// counted: 2 16 12
//@ launch bankDouble1<<<1, 32>>>(out, in, 256)
__global__ void bankDouble1(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[2 * t] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[4 * t];
}

// counted: 2 16 3
//@ launch bankDouble2<<<1, 32>>>(out, in, 256)
__global__ void bankDouble2(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t / 2] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[t / 2];
}

// counted: 2 16 4
//@ launch bankDouble3<<<1, 32>>>(out, in, 256)
__global__ void bankDouble3(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t % 16] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[t % 16];
}

// counted: 2 16 3
//@ launch bankDouble4<<<1, 32>>>(out, in, 256)
__global__ void bankDouble4(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[n] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[n];
}

// counted: 2 16 3
//@ launch bankDouble5<<<1, 32>>>(out, in, 256)
__global__ void bankDouble5(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t % 2] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[t % 2];
}

// counted: 2 16 4
//@ launch bankDouble6<<<1, 32>>>(out, in, 256)
__global__ void bankDouble6(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t % 8] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[t % 8];
}

// counted: 2 16 3
//@ launch bankDouble7<<<1, 32>>>(out, in, 256)
__global__ void bankDouble7(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t / 4] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[t / 4];
}

// counted: 2 16 6
//@ launch bankDouble8<<<1, 32>>>(out, in, 256)
__global__ void bankDouble8(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t / 8] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[t / 8 * 16];
}

// counted: 2 16 4
//@ launch bankDouble9<<<1, 32>>>(out, in, 256)
__global__ void bankDouble9(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t * 3 % 7] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[t * 3 % 7];
}

// counted: 2 12 3
//@ launch bankDouble10<<<1, 32>>>(out, in, 256)
__global__ void bankDouble10(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t] = ((const double *)in)[t];
    __syncthreads();
    if (t < 16)
        ((double *)out)[t] = s[t];
}

// counted: 2 16 4
//@ launch bankDouble11<<<1, 32>>>(out, in, 256)
__global__ void bankDouble11(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t] = ((const double *)in)[t];
    __syncthreads();
    if (t % 2 == 0)
        ((double *)out)[t] = s[t];
}

// counted: 2 10 3
//@ launch bankDouble12<<<1, 32>>>(out, in, 256)
__global__ void bankDouble12(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t] = ((const double *)in)[t];
    __syncthreads();
    if (t < 8)
        ((double *)out)[t] = s[t];
}

// counted: 2 16 4
//@ launch bankDouble13<<<1, 32>>>(out, in, 256)
__global__ void bankDouble13(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[t / 2 * 2];
}

// counted: 2 16 4
//@ launch bankDouble14<<<1, 32>>>(out, in, 256)
__global__ void bankDouble14(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[1024];
    s[t] = ((const double *)in)[t];
    __syncthreads();
    ((double *)out)[t] = s[t % 4];
}

// counted: 2 32 8
//@ launch bankQuad0<<<1, 32>>>(out, in, 256)
__global__ void bankQuad0(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[t];
}

// counted: 2 32 24
//@ launch bankQuad1<<<1, 32>>>(out, in, 256)
__global__ void bankQuad1(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[2 * t] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[4 * t];
}

// counted: 2 32 6
//@ launch bankQuad2<<<1, 32>>>(out, in, 256)
__global__ void bankQuad2(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t / 2] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[t / 2];
}

// counted: 2 32 8
//@ launch bankQuad3<<<1, 32>>>(out, in, 256)
__global__ void bankQuad3(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t % 16] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[t % 16];
}

// counted: 2 32 6
//@ launch bankQuad4<<<1, 32>>>(out, in, 256)
__global__ void bankQuad4(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[n] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[n];
}

// counted: 2 32 6
//@ launch bankQuad5<<<1, 32>>>(out, in, 256)
__global__ void bankQuad5(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t % 2] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[t % 2];
}

// counted: 2 32 8
//@ launch bankQuad6<<<1, 32>>>(out, in, 256)
__global__ void bankQuad6(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t % 8] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[t % 8];
}

// counted: 2 32 6
//@ launch bankQuad7<<<1, 32>>>(out, in, 256)
__global__ void bankQuad7(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t / 4] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[t / 4];
}

// counted: 2 32 8
//@ launch bankQuad8<<<1, 32>>>(out, in, 256)
__global__ void bankQuad8(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t / 8] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[t / 8 * 16];
}

// counted: 2 32 8
//@ launch bankQuad9<<<1, 32>>>(out, in, 256)
__global__ void bankQuad9(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t * 3 % 7] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[t * 3 % 7];
}

// counted: 2 24 6
//@ launch bankQuad10<<<1, 32>>>(out, in, 256)
__global__ void bankQuad10(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t] = ((const float4 *)in)[t];
    __syncthreads();
    if (t < 16)
        ((float4 *)out)[t] = s[t];
}

// counted: 2 32 8
//@ launch bankQuad11<<<1, 32>>>(out, in, 256)
__global__ void bankQuad11(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t] = ((const float4 *)in)[t];
    __syncthreads();
    if (t % 2 == 0)
        ((float4 *)out)[t] = s[t];
}

// counted: 2 20 5
//@ launch bankQuad12<<<1, 32>>>(out, in, 256)
__global__ void bankQuad12(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t] = ((const float4 *)in)[t];
    __syncthreads();
    if (t < 8)
        ((float4 *)out)[t] = s[t];
}

// counted: 2 32 8
//@ launch bankQuad13<<<1, 32>>>(out, in, 256)
__global__ void bankQuad13(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[t / 2 * 2];
}

// counted: 2 32 8
//@ launch bankQuad14<<<1, 32>>>(out, in, 256)
__global__ void bankQuad14(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float4 s[1024];
    s[t] = ((const float4 *)in)[t];
    __syncthreads();
    ((float4 *)out)[t] = s[t % 4];
}

// counted: 18 66 300
//@ launch interleavedSum<<<2, 256>>>(out, in, 256)
__global__ void interleavedSum(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ float s[256];
    s[t] = in[i];
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        const int at = 2 * step * t;
        if (at < blockDim.x)
            s[at] += s[at + step];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = s[0];
}

// counted: 18 66 90
//@ launch unrolledSum<<<2, 256>>>(out, in, 256)
__global__ void unrolledSum(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ float s[256];
    s[t] = in[i];
    __syncthreads();
    for (int step = 128; step > 0; step /= 2) {
        if (t < step)
            s[t] += s[t + step];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = s[0];
}

// counted: 18 66 300
//@ launch moduloSum<<<2, 256>>>(out, in, 256)
__global__ void moduloSum(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ float s[256];
    s[t] = in[i];
    __syncthreads();
    for (int step = 1; step < 256; step *= 2) {
        if (t % (2 * step) == 0)
            s[t] += s[t + step];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = s[0];
}

// counted: 40 160 416
//@ launch tiledProduct<<<1, dim3(16, 16)>>>(out, in, 256)
__global__ void tiledProduct(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float a[16][16], b[16][16];
    const int y = threadIdx.y;
    float sum = 0;
    for (int tile = 0; tile < n / 128; ++tile) {
        a[y][t] = in[y * 64 + tile * 16 + t];
        b[y][t] = in[(tile * 16 + y) * 64 + t];
        __syncthreads();
        for (int k = 0; k < 16; ++k)
            sum += a[y][k] * b[k][t];
        __syncthreads();
    }
    out[y * 64 + t] = sum;
}

// counted: 40 160 576
//@ launch paddedProduct<<<1, dim3(16, 16)>>>(out, in, 256)
__global__ void paddedProduct(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float a[16][16 + 1], b[16][16 + 1];
    const int y = threadIdx.y;
    float sum = 0;
    for (int tile = 0; tile < n / 128; ++tile) {
        a[y][t] = in[y * 64 + tile * 16 + t];
        b[y][t] = in[(tile * 16 + y) * 64 + t];
        __syncthreads();
        for (int k = 0; k < 16; ++k)
            sum += a[y][k] * b[k][t];
        __syncthreads();
    }
    out[y * 64 + t] = sum;
}

// counted: 160 640 3200
//@ launch wideProduct<<<1, dim3(32, 32)>>>(out, in, 256)
__global__ void wideProduct(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float a[32][32], b[32][32];
    const int y = threadIdx.y;
    float sum = 0;
    for (int tile = 0; tile < n / 128; ++tile) {
        a[y][t] = in[y * 64 + tile * 32 + t];
        b[y][t] = in[(tile * 32 + y) * 64 + t];
        __syncthreads();
        for (int k = 0; k < 32; ++k)
            sum += a[y][k] * b[k][t];
        __syncthreads();
    }
    out[y * 64 + t] = sum;
}

// counted: 3 12 12
//@ launch runOf2<<<1, 32>>>(out, in, 256)
__global__ void runOf2(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float s[256];
    for (int k = 0; k < 2; ++k)
        s[8 * t + k] = in[32 * k + t];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 2; ++k)
        sum += s[4 * t + k];
    out[t] = sum;
}

// counted: 4 16 20
//@ launch runOf3<<<1, 32>>>(out, in, 256)
__global__ void runOf3(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float s[256];
    for (int k = 0; k < 3; ++k)
        s[8 * t + k] = in[32 * k + t];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 3; ++k)
        sum += s[4 * t + k];
    out[t] = sum;
}

// counted: 5 20 12
//@ launch runOf4<<<1, 32>>>(out, in, 256)
__global__ void runOf4(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float s[256];
    for (int k = 0; k < 4; ++k)
        s[8 * t + k] = in[32 * k + t];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 4; ++k)
        sum += s[4 * t + k];
    out[t] = sum;
}

// counted: 7 28 24
//@ launch runOf6<<<1, 32>>>(out, in, 256)
__global__ void runOf6(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float s[256];
    for (int k = 0; k < 6; ++k)
        s[8 * t + k] = in[32 * k + t];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 6; ++k)
        sum += s[4 * t + k];
    out[t] = sum;
}

// counted: 2 8 21
//@ launch gappedRun<<<1, 32>>>(out, in, 256)
__global__ void gappedRun(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float s[256];
    s[t] = in[t];
    __syncthreads();
    out[t] = s[4 * t] + s[4 * t + 2] + s[4 * t + 5] + s[4 * t + 6] + s[4 * t + 7] + s[4 * t + 8] + s[4 * t + 11];
}

// counted: 10 40 18
//@ launch stencil<<<2, 64>>>(out, in, 256)
__global__ void stencil(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    __shared__ float s[66];
    s[t + 1] = in[i + 1];
    if (t < 2)
        s[t * 65] = in[blockIdx.x * 64 + t * 65];
    __syncthreads();
    out[i] = s[t] + s[t + 1] + s[t + 2];
}

// counted: 3 12 7
//@ launch afterOddArray<<<1, 32>>>(out, in, 256)
__global__ void afterOddArray(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float a[33], b[64];
    a[t] = in[t];
    b[t] = in[t + 32];
    __syncthreads();
    out[t] = a[t + 1] + b[0] + b[1] + b[2] + b[3] + b[4] + b[5] + b[6];
}

// counted: 4 16 66
//@ launch serialSum<<<1, 64>>>(out, in, 256)
__global__ void serialSum(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ float s[64];
    s[t] = in[t];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < n / 4; ++k)
        sum += s[k];
    out[t] = sum;
}

// counted: 2 8 8
//@ launch doubleRun<<<1, 32>>>(out, in, 256)
__global__ void doubleRun(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ double s[64];
    s[t] = in[t];
    __syncthreads();
    out[t] = s[0] + s[1] + s[2 * t] * s[2 * t + 1];
}

// counted: 2 8 5
//@ launch byteRun<<<1, 32>>>(out, in, 256)
__global__ void byteRun(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ unsigned char s[128];
    s[t] = in[t];
    __syncthreads();
    out[t] = s[4 * t] + s[4 * t + 1] + s[4 * t + 2] + s[4 * t + 3];
}

// counted: 1 4 2
//@ launch sharedAtomic<<<1, 32>>>(out, in, 256)
__global__ void sharedAtomic(float *out, const float *in, int n)
{
    const int t = threadIdx.x;
    __shared__ int s[32];
    s[t] = 0;
    __syncthreads();
    atomicAdd(s + t % 3, t);
    __syncthreads();
    out[t] = s[t];
}
