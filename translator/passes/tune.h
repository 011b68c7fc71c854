#include <stdlib.h>
#define TUNE(name) (getenv("T_" #name) ? atoi(getenv("T_" #name)) : (name))
