/* The built-in functions: this folder's OpenCL C files, preprocessed when the translator is built. */
#ifndef OCL2C_LIBRARY_LIBRARY_H
#define OCL2C_LIBRARY_LIBRARY_H

typedef struct LibraryFile {
    const char *name; /* "math.cl" */
    const char *text;
} LibraryFile;

extern const LibraryFile library_files[];
extern const int library_file_count;

#endif
