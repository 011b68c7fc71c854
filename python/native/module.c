/* The module ocl2c._native: loads a compiled program and lists its kernels. */
#include "native.h"

#include <dlfcn.h>

static Classes classes;

static void close_library(PyObject *library)
{
    dlclose(PyCapsule_GetPointer(library, NULL));
}

static PyObject *list_kernels(PyObject *library, PyObject *program)
{
    const ocl2c_module *plugin = dlsym(PyCapsule_GetPointer(library, NULL), "ocl2c_plugin");
    if (!plugin || plugin->abi_version != OCL2C_ABI_VERSION)
        return PyErr_Format(PyExc_OSError, "it does not export this version's ocl2c_plugin");
    PyObject *kernels = PyDict_New();
    for (size_t index = 0; kernels && index < plugin->kernel_count; index++) {
        PyObject *kernel = new_kernel(plugin->kernels[index], library, program, &classes);
        if (!kernel || PyDict_SetItemString(kernels, plugin->kernels[index]->name, kernel) < 0)
            Py_CLEAR(kernels);
        Py_XDECREF(kernel);
    }
    return kernels;
}

static PyObject *load(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *path;
    PyObject *program;
    if (!PyArg_ParseTuple(arguments, "yO", &path, &program))
        return NULL;
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return PyErr_Format(PyExc_OSError, "%s", dlerror());
    PyObject *library = PyCapsule_New(handle, NULL, close_library);
    PyObject *kernels = library ? list_kernels(library, program) : NULL;
    Py_XDECREF(library);
    return kernels;
}

static PyObject *view(PyObject *module, PyObject *array)
{
    (void)module;
    if (!is_array(array))
        return PyErr_Format(PyExc_TypeError, "expected an array, but got %s", Py_TYPE(array)->tp_name);
    Py_buffer buffer;
    if (!acquire_view(array, &buffer))
        return NULL;
    PyObject *result = Py_BuildValue("NC", PyMemoryView_FromObject(buffer.obj), item_kind(&buffer));
    PyBuffer_Release(&buffer);
    return result;
}

static bool import_classes(void)
{
    PyObject *types = PyImport_ImportModule("ocl2c._types");
    if (!types)
        return false;
    const char *const names[] = {"LocalMemory", "Image", "Sampler", "CheckError"};
    PyObject **places[] = {&classes.local_memory, &classes.image, &classes.sampler, &classes.check_error};
    for (size_t index = 0; index < sizeof names / sizeof *names && !PyErr_Occurred(); index++)
        *places[index] = PyObject_GetAttrString(types, names[index]);
    Py_DECREF(types);
    return !PyErr_Occurred();
}

static PyMethodDef functions[] = {
    {"load", load, METH_VARARGS, "load(path, program): the kernels of a shared library, by name."},
    {"view", view, METH_O, "view(array): a memoryview of a buffer or DLPack array, and NumPy's letter for its items."},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "ocl2c._native", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void)
{
    if (!import_classes() || PyType_Ready(&tensor_type) < 0)
        return NULL;
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &kernel_type) < 0 ||
                   PyModule_AddStringConstant(module, "VERSION", OCL2C_VERSION) < 0))
        Py_CLEAR(module);
    return module;
}
