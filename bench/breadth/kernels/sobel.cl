// Edge strength of an 8-bit grey picture; the border is black.
__kernel void sobel(__global const uchar *grey, __global uchar *edges, uint width, uint height)
{
    uint x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    uint i = y * width + x;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
        edges[i] = 0;
        return;
    }
    int north_west = grey[i - width - 1], north = grey[i - width], north_east = grey[i - width + 1];
    int west = grey[i - 1], east = grey[i + 1];
    int south_west = grey[i + width - 1], south = grey[i + width], south_east = grey[i + width + 1];
    int across = north_east + 2 * east + south_east - north_west - 2 * west - south_west;
    int down = south_west + 2 * south + south_east - north_west - 2 * north - north_east;
    edges[i] = convert_uchar_sat((abs(across) + abs(down)) / 2);
}
