// Counts the steps that each point takes to escape. Neighbouring points leave the loop at different times.
__kernel void mandelbrot(__global int *steps, float scale, int limit)
{
    int column = get_global_id(0), row = get_global_id(1);
    float real = -2.1f + column * scale, imaginary = -1.125f + row * scale;
    float x = 0, y = 0;
    int step = 0;
    while (step < limit && x * x + y * y < 4) {
        float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
        step++;
    }
    steps[row * get_global_size(0) + column] = step;
}
