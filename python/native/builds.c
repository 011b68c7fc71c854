/* Translates and loads programs with the host library, without the GIL. */
#include "native.h"

#include "host.h"

#include <string.h>

/* A signal's handler that raises leaves its exception pending for the build's caller. */
static bool is_interrupted(void)
{
    PyGILState_STATE state = PyGILState_Ensure();
    bool has_raised = PyErr_Occurred() || PyErr_CheckSignals() < 0;
    PyGILState_Release(state);
    return has_raised;
}

static PyObject *decode(const char *text, size_t length)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)length, "replace");
}

static bool raise_failure(const HostResult *result, const Classes *classes)
{
    if (result->status == HOST_OUT_OF_MEMORY || !result->log)
        return PyErr_NoMemory();
    size_t length = strlen(result->log);
    while (length > 0 && result->log[length - 1] == '\n')
        length--;
    PyObject *message = decode(result->log, length);
    if (message)
        PyErr_SetObject(classes->build_error, message);
    Py_XDECREF(message);
    return false;
}

static bool print_log(const char *log)
{
    PyObject *stream = PySys_GetObject("stderr");
    if (!stream || stream == Py_None)
        return true;
    PyObject *text = decode(log, strlen(log));
    bool has_printed = text && PyFile_WriteObject(text, stream, Py_PRINT_RAW) == 0;
    Py_XDECREF(text);
    return has_printed;
}

/* Raises, prints and warns as the result says, and frees it. */
static bool report(HostResult result, const Classes *classes)
{
    bool has_succeeded =
        !PyErr_Occurred() && PyErr_CheckSignals() == 0 &&
        (result.status == HOST_SUCCESS || raise_failure(&result, classes)) && (!result.log || print_log(result.log)) &&
        (!result.cache_warning || PyErr_WarnFormat(PyExc_UserWarning, 1, "%s", result.cache_warning) == 0);
    host_free_result(&result);
    return has_succeeded;
}

/* The strings of a tuple of bytes, then NULL, for PyMem_Free(). */
static const char **list_words(PyObject *tuple)
{
    const char **words = PyMem_Calloc((size_t)PyTuple_GET_SIZE(tuple) + 1, sizeof *words);
    if (!words)
        return (const char **)PyErr_NoMemory();
    for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(tuple); index++) {
        if (!PyArg_Parse(PyTuple_GET_ITEM(tuple, index), "y", &words[index])) {
            PyMem_Free(words);
            return NULL;
        }
    }
    return words;
}

static PyObject *make_code(const Host *host, const HostSource *source, HostOptions options, const Classes *classes)
{
    HostProgram *program = NULL;
    PyThreadState *thread = PyEval_SaveThread();
    HostResult result = host_build(host, source, options, HOST_EXECUTABLE, &program);
    PyEval_RestoreThread(thread);
    PyObject *text = NULL;
    if (report(result, classes)) {
        HostBytes code = {0};
        thread = PyEval_SaveThread();
        result = host_translate(program, &code);
        PyEval_RestoreThread(thread);
        if (report(result, classes))
            text = PyBytes_FromStringAndSize(code.data, (Py_ssize_t)code.size);
    }
    host_free_program(program);
    return text;
}

PyObject *translate_program(PyObject *arguments, const Classes *classes)
{
    Host host = {.is_interrupted = is_interrupted};
    HostSource source = {0};
    HostOptions options = {0};
    Py_ssize_t size = 0;
    PyObject *items;
    int is_file, is_checked;
    if (!PyArg_ParseTuple(arguments, "yy#pyO!p", &host.prefix, &source.text.data, &size, &is_file, &options.text,
                          &PyTuple_Type, &items, &is_checked))
        return NULL;
    source.text.size = (size_t)size;
    if (is_file && strlen(source.text.data) != source.text.size)
        return PyErr_Format(PyExc_ValueError, "the path holds a null byte");
    if (is_file)
        source = (HostSource){.path = source.text.data};
    static const char *const checking[] = {"--checked", NULL};
    host.options = is_checked ? checking : NULL;
    const char **words = list_words(items);
    options.items = words;
    PyObject *code = words ? make_code(&host, &source, options, classes) : NULL;
    PyMem_Free(words);
    return code;
}

static void unload(PyObject *capsule)
{
    HostLibrary *library = PyCapsule_GetPointer(capsule, NULL);
    host_unload(library);
    PyMem_Free(library);
}

static PyObject *list_kernels(PyObject *capsule, PyObject *program, const Classes *classes)
{
    const ocl2c_module *module = ((HostLibrary *)PyCapsule_GetPointer(capsule, NULL))->module;
    PyObject *kernels = PyDict_New();
    for (size_t index = 0; kernels && index < module->kernel_count; index++) {
        PyObject *kernel = new_kernel(module->kernels[index], capsule, program, classes);
        if (!kernel || PyDict_SetItemString(kernels, module->kernels[index]->name, kernel) < 0)
            Py_CLEAR(kernels);
        Py_XDECREF(kernel);
    }
    return kernels;
}

PyObject *load_program(PyObject *arguments, const Classes *classes)
{
    Host host = {.is_interrupted = is_interrupted};
    const char *code;
    Py_ssize_t size;
    PyObject *program;
    if (!PyArg_ParseTuple(arguments, "yy#O", &host.prefix, &code, &size, &program))
        return NULL;
    HostLibrary *library = PyMem_Calloc(1, sizeof *library);
    PyObject *capsule = library ? PyCapsule_New(library, NULL, unload) : PyErr_NoMemory();
    if (!capsule) {
        PyMem_Free(library);
        return NULL;
    }
    PyThreadState *thread = PyEval_SaveThread();
    HostResult result = host_load(&host, (HostBytes){code, (size_t)size}, library);
    PyEval_RestoreThread(thread);
    PyObject *kernels = report(result, classes) ? list_kernels(capsule, program, classes) : NULL;
    Py_DECREF(capsule);
    return kernels;
}
