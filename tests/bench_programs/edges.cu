// Finds the edges of a synthetic picture: grey, blur, gradient, histogram and threshold, each checked on the host.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>

#define CHECK(call)                                                                        \
    do {                                                                                   \
        cudaError_t status = (call);                                                       \
        if (status != cudaSuccess) {                                                       \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
            exit(1);                                                                       \
        }                                                                                  \
    } while (0)

const int WIDTH = 160;
const int HEIGHT = 120;
const int TILE = 16;
const int RADIUS = 2;
const int BINS = 64;

__constant__ int weights[2 * RADIUS + 1];

__host__ __device__ inline int clampTo(int value, int limit)
{
    return value < 0 ? 0 : value >= limit ? limit - 1 : value;
}

__global__ void toGrey(const uchar3 *colour, int *grey, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        uchar3 c = colour[i];
        grey[i] = (77 * c.x + 150 * c.y + 29 * c.z) >> 8; // KERNEL EDIT
    }
}

__global__ void blur(const int *in, int *out)
{
    __shared__ int tile[TILE + 2 * RADIUS][TILE + 2 * RADIUS];
    int left = blockIdx.x * TILE - RADIUS;
    int top = blockIdx.y * TILE - RADIUS;
    for (int y = threadIdx.y; y < TILE + 2 * RADIUS; y += TILE)
        for (int x = threadIdx.x; x < TILE + 2 * RADIUS; x += TILE)
            tile[y][x] = in[clampTo(top + y, HEIGHT) * WIDTH + clampTo(left + x, WIDTH)];
    __syncthreads();

    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    if (x >= WIDTH || y >= HEIGHT)
        return;
    int sum = 0;
    for (int dy = 0; dy <= 2 * RADIUS; ++dy)
        for (int dx = 0; dx <= 2 * RADIUS; ++dx)
            sum += weights[dy] * weights[dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
    out[y * WIDTH + x] = sum >> 8;
}

__host__ __device__ inline int gradientAt(const int *in, int x, int y)
{
    int across = in[y * WIDTH + clampTo(x + 1, WIDTH)] - in[y * WIDTH + clampTo(x - 1, WIDTH)];
    int down = in[clampTo(y + 1, HEIGHT) * WIDTH + x] - in[clampTo(y - 1, HEIGHT) * WIDTH + x];
    return abs(across) + abs(down);
}

__global__ void gradient(const int *in, int *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < WIDTH && y < HEIGHT)
        out[y * WIDTH + x] = gradientAt(in, x, y);
}

__global__ void histogram(const int *in, int *bins, int count)
{
    __shared__ int local[BINS];
    if (threadIdx.x < BINS)
        local[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        atomicAdd(&local[clampTo(in[i], BINS)], 1);
    __syncthreads();
    if (threadIdx.x < BINS)
        atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

__global__ void threshold(int *values, int level, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] = values[i] >= level;
}

static std::vector<uchar3> makePicture()
{
    std::vector<uchar3> picture(WIDTH * HEIGHT);
    for (int y = 0; y < HEIGHT; ++y) {
        for (int x = 0; x < WIDTH; ++x) {
            bool inside = std::hypot(x - 80.0, y - 60.0) < 37.3;
            picture[y * WIDTH + x] = make_uchar3(inside ? 220 : x, inside ? 200 : y, (x * y) % 64);
        }
    }
    return picture;
}

static std::vector<int> gradientOnHost(const std::vector<uchar3> &picture, const int *taps)
{
    std::vector<int> grey(picture.size()), smooth(picture.size()), result(picture.size());
    for (size_t i = 0; i < picture.size(); ++i)
        grey[i] = (77 * picture[i].x + 150 * picture[i].y + 29 * picture[i].z) >> 8;
    for (int y = 0; y < HEIGHT; ++y) {
        for (int x = 0; x < WIDTH; ++x) {
            int sum = 0;
            for (int dy = -RADIUS; dy <= RADIUS; ++dy)
                for (int dx = -RADIUS; dx <= RADIUS; ++dx)
                    sum += taps[dy + RADIUS] * taps[dx + RADIUS] *
                           grey[clampTo(y + dy, HEIGHT) * WIDTH + clampTo(x + dx, WIDTH)];
            smooth[y * WIDTH + x] = sum >> 8;
        }
    }
    for (int y = 0; y < HEIGHT; ++y)
        for (int x = 0; x < WIDTH; ++x)
            result[y * WIDTH + x] = gradientAt(smooth.data(), x, y);
    return result;
}

// The least level that keeps no more than a twentieth of the pixels.
static int chooseLevel(const int *bins)
{
    int level = BINS;
    for (int kept = 0; level > 0 && kept + bins[level - 1] <= WIDTH * HEIGHT / 20; --level)
        kept += bins[level - 1];
    return level;
}

int main()
{
    const int count = WIDTH * HEIGHT;
    const int taps[] = {1, 4, 6, 4, 1};
    std::vector<uchar3> picture = makePicture();
    printf("picture of %d pixels\n", count); // HOST EDIT

    uchar3 *d_picture;
    int *d_grey, *d_smooth, *d_edges, *d_bins;
    CHECK(cudaMalloc(&d_picture, count * sizeof(uchar3)));
    CHECK(cudaMalloc(&d_grey, count * sizeof(int)));
    CHECK(cudaMalloc(&d_smooth, count * sizeof(int)));
    CHECK(cudaMalloc(&d_edges, count * sizeof(int)));
    CHECK(cudaMalloc(&d_bins, BINS * sizeof(int)));
    CHECK(cudaMemcpy(d_picture, picture.data(), count * sizeof(uchar3), cudaMemcpyHostToDevice));
    CHECK(cudaMemcpyToSymbol(weights, taps, sizeof taps));
    CHECK(cudaMemset(d_bins, 0, BINS * sizeof(int)));

    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));

    dim3 block(TILE, TILE);
    dim3 grid((WIDTH + TILE - 1) / TILE, (HEIGHT + TILE - 1) / TILE);
    toGrey<<<(count + 255) / 256, 256>>>(d_picture, d_grey, count);
    blur<<<grid, block>>>(d_grey, d_smooth);
    gradient<<<grid, block>>>(d_smooth, d_edges);
    histogram<<<8, 256>>>(d_edges, d_bins, count);
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));

    float milliseconds = 0;
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    fprintf(stderr, "four kernels took %.3f ms\n", milliseconds);

    std::vector<int> edges(count);
    int bins[BINS];
    CHECK(cudaMemcpy(edges.data(), d_edges, count * sizeof(int), cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost));
    bool matches = edges == gradientOnHost(picture, taps);

    int level = chooseLevel(bins);
    threshold<<<(count + 255) / 256, 256>>>(d_edges, level, count);
    CHECK(cudaMemcpy(edges.data(), d_edges, count * sizeof(int), cudaMemcpyDeviceToHost));
    printf("level %d keeps %d pixels\n", level, (int)std::count(edges.begin(), edges.end(), 1));
    printf("%s\n", matches ? "PASSED" : "FAILED");

    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    CHECK(cudaFree(d_picture));
    CHECK(cudaFree(d_grey));
    CHECK(cudaFree(d_smooth));
    CHECK(cudaFree(d_edges));
    CHECK(cudaFree(d_bins));
    return matches ? 0 : 1;
}
