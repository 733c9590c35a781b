// Colour to grey
// A uchar3 holds one pixel. View both buffers as images. For a photograph
// of your own, drop it on the window.

//@ const height = 192
//@ const width = 256
//@ buffer uchar3 colour[height][width] = make_uchar3(j, 255 - i, (i / 32 + j / 32) % 2 * 255)
//@ buffer unsigned char grey[height][width]
//@ launch toGrey<<<dim3(ceil_div(width, 16), ceil_div(height, 16)), dim3(16, 16)>>>(grey, colour, width, height)
//@ expect grey[y][x] = (77 * colour[y][x].x + 150 * colour[y][x].y + 29 * colour[y][x].z) / 256

__global__ void toGrey(unsigned char *grey, const uchar3 *colour, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    uchar3 pixel = colour[y * width + x];
    // The eye is most sensitive to green. The weights add up to 256.
    grey[y * width + x] = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
}
