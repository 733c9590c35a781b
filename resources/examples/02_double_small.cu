// Double a 5 x 5 matrix
// A block can have the shape of the data. Memory has no rows, though:
// they lie one after the other, so the kernel turns a row and a column
// into one index.

//@ buffer float matrix[5][5] = iota
//@ launch twice<<<1, dim3(5, 5)>>>(matrix)
//@ expect matrix[row][column] = 2 * matrix[row][column]

__global__ void twice(float *matrix)
{
    matrix[threadIdx.y * blockDim.x + threadIdx.x] *= 2;
}
