#include "edges.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Zeroed memory that ends at an unreadable page, or else starts right after one. */
static void *against_page(size_t bytes, bool at_end)
{
    size_t page = sysconf(_SC_PAGESIZE), inner = (bytes + page - 1) / page * page;
    char *memory = mmap(NULL, inner + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert(memory != MAP_FAILED);
    int failed = mprotect(memory + page, inner, PROT_READ | PROT_WRITE);
    assert(!failed);
    return memory + page + (at_end ? inner - bytes : 0);
}

static void check(int n, bool at_end)
{
    uint8_t *bytes = against_page(n, at_end);
    float *floats = against_page(n * sizeof(float), at_end);
    float *triples = against_page((3 * n - 2) * sizeof(float), at_end);
    float *pairs = against_page((2 * n - 1) * sizeof(float), at_end);
    double *sums = against_page(n * sizeof(double), at_end);
    for (int i = 0; i < n; i++)
        floats[i] = triples[3 * i] = i % 200;

    ocl2c_range range = ocl2c_range_1d(n);
    bool failed = guarded_launch(ocl2c_range_1d(n + 77), floats, bytes, n) ||
                  widths_launch(range, bytes, floats, sums) || strided_launch(range, triples, pairs) ||
                  neighbours_launch(range, bytes, floats, sums, n);
    assert(!failed);
    for (int i = 0; i < n; i++) {
        assert(bytes[i] == (n - 1 - i) % 200 && pairs[2 * i] == i % 200 && (i == 0 || pairs[2 * i - 1] == 0));
        double left = i > 0 ? floats[i - 1] + bytes[i - 1] : 0, right = i + 1 < n ? floats[i + 1] + bytes[i + 1] : 0;
        assert(sums[i] == left + bytes[i] + floats[i] + right);
    }
}

int main(void)
{
    for (int at_end = 0; at_end < 2; at_end++) {
        for (int n = 1; n <= 260; n++)
            check(n, at_end);
        check(100003, at_end);
    }
    puts("right");
    return 0;
}
