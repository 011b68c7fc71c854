/* ocl2c.Kernel: a callable that reads a launch's range and arguments, then runs it without the GIL. */
#include "native.h"

#include <stddef.h>

enum { SIZE_ARGUMENTS = 2 }; /* the global and the local size come before the kernel's own */

typedef struct Kernel {
    PyObject base;
    vectorcallfunc call;
    ocl2c_kernel outline;
    const Classes *classes;
    PyObject *capsule; /* has its code */
    size_t index;
    PyObject *program;
} Kernel;

static bool read_size(const ocl2c_kernel *kernel, const char *what, PyObject *value, Py_ssize_t lowest, size_t *size)
{
    Py_ssize_t number = PyNumber_AsSsize_t(value, PyExc_OverflowError);
    *size = (size_t)number;
    if (number >= lowest)
        return true;
    bool is_integer = !PyErr_ExceptionMatches(PyExc_TypeError);
    PyErr_Clear();
    PyErr_Format(is_integer ? PyExc_ValueError : PyExc_TypeError,
                 "%s(): %s holds %.80R, but must hold integers from %zd to below 2**63", kernel->name, what, value,
                 lowest);
    return false;
}

/* Reads a tuple of sizes. It sets the range's dimensions if they are still zero, and must match them otherwise. */
static bool read_sizes(const ocl2c_kernel *kernel, const char *what, PyObject *value, ocl2c_range *range, size_t *sizes)
{
    if (!PyTuple_Check(value) && !PyList_Check(value)) {
        PyErr_Format(PyExc_TypeError, "%s(): %s is of type %s, but must be a tuple such as (n,)", kernel->name, what,
                     Py_TYPE(value)->tp_name);
        return false;
    }
    PyObject *tuple = PySequence_Tuple(value);
    if (!tuple)
        return false;
    Py_ssize_t count = PyTuple_GET_SIZE(tuple);
    if (range->dimensions && count != range->dimensions)
        PyErr_Format(PyExc_ValueError, "%s(): %s has %zd dimensions, but global_size has %u", kernel->name, what, count,
                     range->dimensions);
    else if (count < 1 || count > 3)
        PyErr_Format(PyExc_ValueError, "%s(): %s has %zd dimensions, but must have 1 to 3", kernel->name, what, count);
    bool valid = !PyErr_Occurred();
    for (Py_ssize_t axis = 0; valid && axis < count; axis++)
        valid = read_size(kernel, what, PyTuple_GET_ITEM(tuple, axis), sizes == range->local, &sizes[axis]);
    range->dimensions = (unsigned)count;
    Py_DECREF(tuple);
    return valid;
}

static bool read_keyword(const ocl2c_kernel *kernel, PyObject *name, PyObject *value, ocl2c_range *range)
{
    if (PyUnicode_CompareWithASCIIString(name, "global_offset") == 0)
        return value == Py_None || read_sizes(kernel, "global_offset", value, range, range->offset);
    if (PyUnicode_CompareWithASCIIString(name, "threads") != 0) {
        PyErr_Format(PyExc_TypeError, "%s() takes the keywords global_offset and threads, not %R", kernel->name, name);
        return false;
    }
    size_t threads = 0;
    if (value != Py_None && !read_size(kernel, "threads", value, 1, &threads))
        return false;
    range->threads = (int)Py_MIN(threads, INT_MAX);
    return true;
}

static bool read_range(const ocl2c_kernel *kernel, PyObject *const *values, PyObject *keywords, ocl2c_range *range)
{
    if (!read_sizes(kernel, "global_size", values[0], range, range->global))
        return false;
    if (values[1] != Py_None && !read_sizes(kernel, "local_size", values[1], range, range->local))
        return false;
    PyObject *const *keyword_values = values + SIZE_ARGUMENTS + kernel->parameter_count;
    for (Py_ssize_t index = 0; keywords && index < PyTuple_GET_SIZE(keywords); index++)
        if (!read_keyword(kernel, PyTuple_GET_ITEM(keywords, index), keyword_values[index], range))
            return false;
    return true;
}

/* "saxpy(global_size, local_size, float* x, float* y, float a)" */
static PyObject *signature(const ocl2c_kernel *kernel)
{
    PyObject *text = PyUnicode_FromFormat("%s(global_size, local_size", kernel->name);
    for (size_t index = 0; text && index < kernel->parameter_count; index++) {
        const ocl2c_parameter *parameter = &kernel->parameters[index];
        bool is_local = parameter->kind == OCL2C_PARAMETER_LOCAL;
        bool is_pointer = is_local || parameter->kind == OCL2C_PARAMETER_BUFFER;
        PyUnicode_AppendAndDel(&text, PyUnicode_FromFormat(", %s%s%s %s", is_local ? "local " : "", parameter->type,
                                                           is_pointer ? "*" : "", parameter->name));
    }
    if (text)
        PyUnicode_AppendAndDel(&text, PyUnicode_FromString(")"));
    return text;
}

static PyObject *refuse_count(const ocl2c_kernel *kernel, size_t given)
{
    PyObject *text = signature(kernel);
    if (text)
        PyErr_Format(PyExc_TypeError, "%U takes %zu arguments, but got %zu", text,
                     SIZE_ARGUMENTS + kernel->parameter_count, given);
    Py_XDECREF(text);
    return NULL;
}

/* Keeps what Python has printed ahead of what the kernel prints. */
static void flush_python_output(void)
{
    PyObject *output = PySys_GetObject("stdout");
    Py_XDECREF(output ? PyObject_CallMethod(output, "flush", NULL) : NULL);
    PyErr_Clear();
}

/* Only a kernel's code knows which of its arguments it writes. */
static bool check_writes(const ocl2c_kernel *kernel, const Binding *bindings)
{
    for (size_t index = 0; index < kernel->parameter_count; index++)
        if (kernel->parameters[index].is_written && !check_writable(&bindings[index]))
            return false;
    return true;
}

static bool run(const Kernel *self, HostCode code, const ocl2c_range *range, const ocl2c_argument *arguments)
{
    if (code.kernel->flags & OCL2C_KERNEL_PRINTS)
        flush_python_output();
    PyThreadState *thread = PyEval_SaveThread();
    ocl2c_status status = host_launch(code, range, arguments);
    PyEval_RestoreThread(thread);
    if (status == OCL2C_SUCCESS)
        return true;
    PyObject *exception = status == OCL2C_CHECK_FAILED    ? self->classes->check_error
                          : status == OCL2C_OUT_OF_MEMORY ? PyExc_MemoryError
                                                          : PyExc_ValueError;
    PyErr_Format(exception, "%s", ocl2c_last_error());
    return false;
}

static bool bind_and_run(const Kernel *self, const ocl2c_range *range, PyObject *const *values)
{
    size_t count = self->outline.parameter_count;
    Binding *bindings = PyMem_Calloc(count, sizeof *bindings);
    ocl2c_argument *arguments = PyMem_Calloc(count, sizeof *arguments);
    bool valid = (bindings && arguments) || PyErr_NoMemory();
    size_t bound = 0;
    for (; valid && bound < count; bound++) {
        Binding *binding = &bindings[bound];
        binding->kernel = &self->outline;
        binding->parameter = &self->outline.parameters[bound];
        binding->argument = &arguments[bound];
        valid = bind_argument(binding, values[bound], self->classes);
    }
    HostCode code;
    valid = valid && find_code(self->capsule, self->index, range, arguments, self->classes, &code) &&
            check_writes(code.kernel, bindings) && run(self, code, range, arguments);
    while (bound > 0)
        PyBuffer_Release(&bindings[--bound].view);
    PyMem_Free(arguments);
    PyMem_Free(bindings);
    return valid;
}

static PyObject *launch(PyObject *object, PyObject *const *values, size_t count_and_flag, PyObject *keywords)
{
    const Kernel *self = (Kernel *)object;
    size_t count = (size_t)PyVectorcall_NARGS(count_and_flag);
    if (count != SIZE_ARGUMENTS + self->outline.parameter_count)
        return refuse_count(&self->outline, count);
    ocl2c_range range = ocl2c_range_1d(1);
    range.dimensions = 0;
    if (!read_range(&self->outline, values, keywords, &range) || !bind_and_run(self, &range, values + SIZE_ARGUMENTS))
        return NULL;
    Py_RETURN_NONE;
}

static PyObject *represent(PyObject *object)
{
    PyObject *text = signature(&((Kernel *)object)->outline);
    PyObject *result = text ? PyUnicode_FromFormat("<ocl2c.Kernel %U>", text) : NULL;
    Py_XDECREF(text);
    return result;
}

/* Pickles as operator.getitem(program, name). */
static PyObject *reduce(PyObject *object, PyObject *unused)
{
    (void)unused;
    const Kernel *self = (Kernel *)object;
    PyObject *module = PyImport_ImportModule("operator");
    PyObject *getitem = module ? PyObject_GetAttrString(module, "getitem") : NULL;
    Py_XDECREF(module);
    return Py_BuildValue("N(Os)", getitem, self->program, self->outline.name);
}

/* A program and its kernels refer to each other. */
static int traverse(PyObject *object, visitproc visit, void *context)
{
    return visit(((Kernel *)object)->program, context);
}

static void free_kernel(PyObject *object)
{
    Kernel *self = (Kernel *)object;
    PyObject_GC_UnTrack(object);
    Py_DECREF(self->program);
    Py_DECREF(self->capsule);
    PyObject_GC_Del(object);
}

static PyMethodDef methods[] = {{"__reduce__", reduce, METH_NOARGS, NULL}, {NULL, NULL, 0, NULL}};

PyTypeObject kernel_type = {
    PyVarObject_HEAD_INIT(NULL, 0).tp_name = "ocl2c.Kernel",
    .tp_doc = "kernel(global_size, local_size, *arguments, global_offset=None, threads=None)\n\n"
              "Runs the kernel in place on the arguments, and returns when it is done.",
    .tp_basicsize = sizeof(Kernel),
    .tp_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_HAVE_VECTORCALL,
    .tp_vectorcall_offset = offsetof(Kernel, call),
    .tp_call = PyVectorcall_Call,
    .tp_repr = represent,
    .tp_methods = methods,
    .tp_traverse = traverse,
    .tp_dealloc = free_kernel,
};

PyObject *new_kernel(ocl2c_kernel outline, PyObject *capsule, size_t index, PyObject *program, const Classes *classes)
{
    Kernel *self = PyObject_GC_New(Kernel, &kernel_type);
    if (!self)
        return NULL;
    self->call = launch;
    self->outline = outline;
    self->classes = classes;
    self->capsule = Py_NewRef(capsule);
    self->index = index;
    self->program = Py_NewRef(program);
    PyObject_GC_Track(self);
    return &self->base;
}
