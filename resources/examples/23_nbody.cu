// Gravity between n bodies (a whole program)
// Every body pulls every other, so there is much arithmetic for each
// byte. A block shares the bodies tile by tile. The program times itself
// with events; give it a larger n as an argument.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int tileSize = 128;

// x, y and z are a position, and w a mass. It counts as 20 floating-point
// operations.
__host__ __device__ float3 addPull(float3 pull, float4 on, float4 from)
{
    float dx = from.x - on.x, dy = from.y - on.y, dz = from.z - on.z;
    float nearness = 1 / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f); // Softened, so never 1 / 0.
    float strength = from.w * nearness * nearness * nearness;
    return make_float3(pull.x + dx * strength, pull.y + dy * strength, pull.z + dz * strength);
}

__global__ void attract(float3 *pulls, const float4 *bodies, int n)
{
    __shared__ float4 tile[tileSize];
    int at = blockIdx.x * tileSize + threadIdx.x;
    float4 mine = bodies[min(at, n - 1)];
    float3 pull = make_float3(0, 0, 0);
    for (int start = 0; start < n; start += tileSize) {
        int other = start + threadIdx.x;
        tile[threadIdx.x] = other < n ? bodies[other] : make_float4(0, 0, 0, 0);
        __syncthreads();
        for (int k = 0; k < tileSize; ++k)
            pull = addPull(pull, mine, tile[k]);
        __syncthreads();
    }
    if (at < n)
        pulls[at] = pull;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 1000;
    std::vector<float4> spiral(n);
    for (int i = 0; i < n; ++i)
        spiral[i] = make_float4(sqrtf(i) * cosf(2.4f * i), sqrtf(i) * sinf(2.4f * i), sinf(i), 1);

    float4 *bodies;
    float3 *pulls;
    cudaMalloc(&bodies, n * sizeof(float4));
    cudaMalloc(&pulls, n * sizeof(float3));
    cudaMemcpy(bodies, spiral.data(), n * sizeof(float4), cudaMemcpyHostToDevice);

    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    int blocks = (n + tileSize - 1) / tileSize;
    attract<<<blocks, tileSize>>>(pulls, bodies, n); // The first launch is slow: do not time it.
    cudaEventRecord(start);
    attract<<<blocks, tileSize>>>(pulls, bodies, n);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop);
    double perSecond = 1000.0 * n * n / milliseconds;
    printf("%d bodies: %.3g interactions per second, %.1f GFLOP/s\n", n, perSecond, 20 * perSecond / 1e9);

    float3 got, wanted = make_float3(0, 0, 0);
    cudaMemcpy(&got, pulls + n - 1, sizeof got, cudaMemcpyDeviceToHost);
    for (float4 body : spiral)
        wanted = addPull(wanted, spiral.back(), body);
    bool right = hypotf(got.x - wanted.x, got.y - wanted.y) <= 1e-3f * hypotf(wanted.x, wanted.y);
    printf("The pull on the last body is %s.\n", right ? "right" : "wrong");

    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    cudaFree(bodies);
    cudaFree(pulls);
    return right ? 0 : 1;
}
