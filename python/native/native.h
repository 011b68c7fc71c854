/* The parts of ocl2c._native, the extension that builds programs and hands their launches to the runtime. */
#ifndef OCL2C_PYTHON_NATIVE_H
#define OCL2C_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "host.h"

/* The classes of ocl2c._types. */
typedef struct Classes {
    PyObject *local_memory, *image, *sampler, *build_error, *check_error;
} Classes;

/* One argument on its way to a kernel, and what keeps its memory alive until the launch is over. */
typedef struct Binding {
    const ocl2c_kernel *kernel;
    const ocl2c_parameter *parameter;
    ocl2c_argument *argument;
    Py_buffer view;
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
        float f32;
        double f64;
        ocl2c_image image;
        ocl2c_sampler sampler;
    } storage;
} Binding;

/* Functions that return bool have set a Python exception when they return false. */

/* arguments.c */
bool bind_argument(Binding *binding, PyObject *value, const Classes *classes);
/* For a parameter that the kernel writes. */
bool check_writable(const Binding *binding);
/* Raises `exception` with "kernel(): argument 'name' " before the message. */
bool refuse(const Binding *binding, PyObject *exception, const char *format, ...);
/* Replaces the pending exception with one that names the argument and quotes it. */
bool refuse_for_pending_error(const Binding *binding, PyObject *exception);

/* scalars.c and pointers.c */
bool bind_scalar(Binding *binding, PyObject *value);
bool bind_pointer(Binding *binding, PyObject *value);

/* views.c */
extern PyTypeObject tensor_type;
bool is_array(PyObject *object);
/* Views the memory of an object that has the buffer protocol or DLPack. */
bool acquire_view(PyObject *object, Py_buffer *view);
/* NumPy's letter for the items: b, i, u, f, c, O or V. '>' stands for any item of foreign byte order. */
char item_kind(const Py_buffer *view);
/* Whether every field of the view's structured items is a number of this kind and size. */
bool has_only_fields_of(const Py_buffer *view, char kind, size_t bytes);

/* builds.c: the module's functions of these names. The first two give a capsule that holds a program. */
PyObject *build_program(PyObject *arguments, const Classes *classes);
PyObject *load_program(PyObject *arguments, const Classes *classes);
PyObject *translate_program(PyObject *capsule, const Classes *classes);
PyObject *list_kernels(PyObject *arguments, const Classes *classes);
/* Builds it if need be. */
bool find_code(PyObject *capsule, size_t index, const ocl2c_range *range, const ocl2c_argument *arguments,
               const Classes *classes, HostCode *code);

/* kernel.c */
extern PyTypeObject kernel_type;
/* The outline needs only the kernel's name and parameters. */
PyObject *new_kernel(ocl2c_kernel outline, PyObject *capsule, size_t index, PyObject *program, const Classes *classes);

#endif
