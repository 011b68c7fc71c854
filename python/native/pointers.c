/* Hands an array to a pointer parameter in place, or says why its type or layout does not fit. */
#include "native.h"

typedef struct TypeName {
    char text[32];
} TypeName;

static TypeName numpy_name(char kind, size_t bytes)
{
    TypeName name = {"bool"};
    const char *family = kind == 'i' ? "int" : kind == 'u' ? "uint" : kind == 'f' ? "float" : "complex";
    if (kind == 'V')
        PyOS_snprintf(name.text, sizeof name.text, "%zu-byte records", bytes);
    else if (kind != 'b')
        PyOS_snprintf(name.text, sizeof name.text, "%s%zu", family, bytes * 8);
    return name;
}

static bool items_fit(const ocl2c_parameter *parameter, const Py_buffer *view, char kind)
{
    size_t bytes = (size_t)view->itemsize;
    bool is_raw = kind == 'u' && bytes == 1, is_void = parameter->bytes == 0;
    if (is_raw || is_void)
        return true;
    switch (kind) {
    case 'b': return parameter->element_bytes == 1;
    case 'c':
        return parameter->element_kind == 'f' && parameter->element_bytes * 2 == bytes && parameter->bytes >= bytes;
    case 'V':
        return bytes == parameter->bytes &&
               (parameter->element_kind == 'V' ||
                has_only_fields_of(view, parameter->element_kind, parameter->element_bytes));
    default: return kind == parameter->element_kind && bytes == parameter->element_bytes;
    }
}

static bool check_items(const Binding *binding)
{
    const ocl2c_parameter *parameter = binding->parameter;
    const char *name = parameter->name;
    char kind = item_kind(&binding->view);
    if (kind == 'O')
        return refuse(binding, PyExc_ValueError, "holds Python objects; give it a numeric dtype");
    if (kind == '>')
        return refuse(binding, PyExc_ValueError, "is big-endian; pass %s.astype(%s.dtype.newbyteorder('='))", name,
                      name);
    if (items_fit(parameter, &binding->view, kind))
        return true;
    TypeName given = numpy_name(kind, (size_t)binding->view.itemsize);
    if (parameter->element_kind == 'V')
        return refuse(binding, PyExc_ValueError,
                      "is %s, but the kernel takes %s*; pass a structured array with an itemsize of %zu, or raw bytes "
                      "with %s.view(np.uint8)",
                      given.text, parameter->type, parameter->bytes, name);
    TypeName wanted = numpy_name(parameter->element_kind, parameter->element_bytes);
    return refuse(binding, PyExc_ValueError, "is %s, but the kernel takes %s*; pass %s.astype(np.%s)", given.text,
                  parameter->type, name, wanted.text);
}

static bool check_layout(const Binding *binding)
{
    const ocl2c_parameter *parameter = binding->parameter;
    const Py_buffer *view = &binding->view;
    if (!PyBuffer_IsContiguous(view, 'A'))
        return refuse(binding, PyExc_ValueError, "is not contiguous; pass np.ascontiguousarray(%s)", parameter->name);
    if (view->len && parameter->element_bytes && (uintptr_t)view->buf % parameter->element_bytes)
        return refuse(binding, PyExc_ValueError, "is not aligned to %zu bytes; pass %s.copy()",
                      parameter->element_bytes, parameter->name);
    return true;
}

static bool is_numpy_number(const Py_buffer *view)
{
    return view->ndim == 0 && view->readonly && item_kind(view) != 'V';
}

bool bind_pointer(Binding *binding, PyObject *value)
{
    if (value == Py_None)
        return true;
    if (is_array(value) && !acquire_view(value, &binding->view))
        return refuse_for_pending_error(binding, PyExc_ValueError);
    if (!binding->view.obj || is_numpy_number(&binding->view))
        return refuse(binding, PyExc_TypeError, "is of type %s, but the kernel takes %s*; pass an array or None",
                      Py_TYPE(value)->tp_name, binding->parameter->type);
    *binding->argument = (ocl2c_argument){binding->view.buf, (size_t)binding->view.len};
    return check_items(binding) && check_layout(binding);
}
