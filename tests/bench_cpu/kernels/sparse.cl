__kernel void multiply(__global float *y, __global const int *columns, __global const float *values,
                       __global const float *x, int n, int width)
{
    int row = get_global_id(0);
    if (row >= n)
        return;
    float sum = 0;
    for (int at = row * width; at < (row + 1) * width; ++at)
        sum += values[at] * x[columns[at]];
    y[row] = sum;
}
