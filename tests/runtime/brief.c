/* Launches so briefly that its threads are still starting and ending when it exits, or is unloaded. */
#include "../unit/probes.h"

#include <unistd.h>

int launch_with_more_and_more_threads(void)
{
    static const ocl2c_version version = {.run_group = count_visits, .cost = 1000};
    ocl2c_kernel kernel = kernel_of(&version, 0);
    ocl2c_range range = ocl2c_range_2d(101, 7);
    bool is_right = true;
    for (range.threads = 2; range.threads < 6; range.threads++)
        is_right &= visits_each_item_once(&kernel, range);
    return is_right;
}

/* The argument is the microseconds until the exit. */
int main(int argc, char **argv)
{
    bool is_right = argc == 2 && launch_with_more_and_more_threads();
    return !is_right || usleep((useconds_t)atoi(argv[1])) != 0;
}
