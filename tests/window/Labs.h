#pragma once

#include <QString>

namespace wg::test {

/// Whether `text` holds `part`, for EXPECT_PRED2, which prints both if it does not.
inline bool says(const QString &text, const char *part)
{
    return text.contains(QString::fromUtf8(part));
}

inline const QByteArray multiplyLab = R"(//@ const n = 400
//@ buffer float a[n] = randn(1)
//@ buffer float b[n] = randn(2)
//@ buffer float product[n]
//@ launch multiply<<<ceil_div(n,128),   128>>>(product, a, b, n); // one each
//@ expect product[i] = a[i] * b[i]

__global__ void multiply(float *product, const float *a, const float *b, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n)
        product[at] = a[at] * b[at];
}
)";

inline const QByteArray doublingLab = R"(//@ const n = 5
//@ buffer float grid[n][n] = randn(1)
//@ launch twice<<<dim3(ceil_div(n, 16), ceil_div(n, 16)), dim3(16, 16)>>>(grid, n)
//@ expect grid[r][c] = 2 * grid[r][c]

__global__ void twice(float *grid, int n)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && column < n)
        grid[row * n + column] *= 2;
}
)";

/// Never run it on a GPU.
inline const QByteArray endlessLab = R"(//@ buffer int flag[1] = zeros
//@ launch spin<<<1, 1>>>(flag)
__global__ void spin(volatile int *flag)
{
    for (unsigned long long turns = 1; turns != 0; ++turns)
        *flag = int(turns);
}
)";

inline QByteArray changed(QByteArray lab, const char *from, const char *to)
{
    return lab.replace(from, to);
}

} // namespace wg::test
