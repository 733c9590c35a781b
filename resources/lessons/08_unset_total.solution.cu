// A value from nowhere: a solution

//@ const height = 7
//@ const width = 50
//@ const seed = 1
//@ buffer int marks[height][width] = randint(0, 100, seed)
//@ buffer float means[width]
//@ launch mean<<<ceil_div(width, 32), 32>>>(means, marks, height, width)
//@ expect means[c] = sum(r, height, marks[r][c]) / double(height)

__global__ void mean(float *means, const int *marks,
                     int height, int width)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= width)
        return;
    int total = 0;
    for (int row = 0; row < height; ++row)
        total += marks[row * width + column];
    means[column] = float(total) / height;
}

// The lesson is judged on these sizes and seeds too.
//@ case height = 1, width = 33, seed = 2
//@ case height = 60, width = 5, seed = 3
//@ case height = 31, width = 200, seed = 4
