// Softmax of each row
// One warp takes one row. Taking off the row's largest value first
// changes nothing in exact arithmetic, but keeps expf from overflowing:
// the scores in the last rows are over 100.

//@ const rows = 64
//@ const columns = 200
//@ buffer float scores[rows][columns] = 3 * sinf((j - 2 * i) / 20.0f) + 2 * i
//@ buffer float shares[rows][columns]
//@ launch softmax<<<rows, 32>>>(shares, scores, columns)
//@ expect shares[r][c] = 1 / sum(k, columns, expf(scores[r][k] - scores[r][c]))

__global__ void softmax(float *shares, const float *scores, int columns)
{
    const float *row = scores + blockIdx.x * columns;
    float largest = -INFINITY;
    for (int c = threadIdx.x; c < columns; c += 32)
        largest = fmaxf(largest, row[c]);
    // An xor shuffle leaves the result in every lane.
    for (int distance = 16; distance > 0; distance /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, distance));

    float total = 0;
    for (int c = threadIdx.x; c < columns; c += 32)
        total += expf(row[c] - largest);
    for (int distance = 16; distance > 0; distance /= 2)
        total += __shfl_xor_sync(0xffffffff, total, distance);

    for (int c = threadIdx.x; c < columns; c += 32)
        shares[blockIdx.x * columns + c] = expf(row[c] - largest) / total;
}
