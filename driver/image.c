/* Creates images, and answers questions about them. */
#include "device.h"
#include "machine.h"
#include "memory_object.h"
#include "pixel_format.h"
#include "query.h"

/* The largest width, height and depth; zero for an extent that the type lacks. Layers count as depth. */
typedef struct ImageType {
    cl_mem_object_type code;
    size_t limits[3];
} ImageType;

static const ImageType image_types[] = {
    {CL_MEM_OBJECT_IMAGE1D, {MAX_IMAGE_2D_EXTENT, 0, 0}},
    {CL_MEM_OBJECT_IMAGE1D_BUFFER, {MAX_IMAGE_BUFFER_PIXELS, 0, 0}},
    {CL_MEM_OBJECT_IMAGE1D_ARRAY, {MAX_IMAGE_2D_EXTENT, 0, MAX_IMAGE_LAYERS}},
    {CL_MEM_OBJECT_IMAGE2D, {MAX_IMAGE_2D_EXTENT, MAX_IMAGE_2D_EXTENT, 0}},
    {CL_MEM_OBJECT_IMAGE2D_ARRAY, {MAX_IMAGE_2D_EXTENT, MAX_IMAGE_2D_EXTENT, MAX_IMAGE_LAYERS}},
    {CL_MEM_OBJECT_IMAGE3D, {MAX_IMAGE_3D_EXTENT, MAX_IMAGE_3D_EXTENT, MAX_IMAGE_3D_EXTENT}},
};

/* An image that is yet to be made. */
typedef struct Plan {
    ocl2c_image view; /* of the caller's or the parent's pixels, if there are any */
    size_t pixel_bytes;
    size_t bytes;
} Plan;

static const ImageType *find_image_type(cl_mem_object_type code)
{
    for (size_t i = 0; i < LENGTH_OF(image_types); i++)
        if (image_types[i].code == code)
            return &image_types[i];
    return NULL;
}

static cl_int plan_extents(Plan *plan, const cl_image_desc *description)
{
    const ImageType *type = description ? find_image_type(description->image_type) : NULL;
    if (!type || description->num_mip_levels || description->num_samples)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    size_t given[3] = {description->image_width, description->image_height,
                       has_layers(type->code) ? description->image_array_size : description->image_depth};
    int32_t *extents[3] = {&plan->view.width, &plan->view.height, &plan->view.depth};
    for (int d = 0; d < 3; d++) {
        if (type->limits[d] && (!given[d] || given[d] > type->limits[d]))
            return CL_INVALID_IMAGE_SIZE;
        *extents[d] = type->limits[d] ? (int32_t)given[d] : 1;
    }
    return CL_SUCCESS;
}

/* Returns false if the pitches cannot be those of such an image. */
static bool plan_pitches(Plan *plan, size_t row_pitch, size_t slice_pitch)
{
    ocl2c_image *view = &plan->view;
    size_t row_bytes = (size_t)view->width * plan->pixel_bytes, least_slice_pitch = 0;
    view->row_pitch = row_pitch ? row_pitch : row_bytes;
    if (view->row_pitch < row_bytes || view->row_pitch % plan->pixel_bytes ||
        __builtin_mul_overflow(view->row_pitch, (size_t)view->height, &least_slice_pitch))
        return false;
    view->slice_pitch = slice_pitch ? slice_pitch : least_slice_pitch;
    return view->slice_pitch >= least_slice_pitch &&
           !__builtin_mul_overflow(view->slice_pitch, (size_t)view->depth, &plan->bytes);
}

static cl_int plan_layout(Plan *plan, const cl_image_desc *description)
{
    size_t row_pitch = description->image_row_pitch;
    size_t slice_pitch = has_slices(description->image_type) ? description->image_slice_pitch : 0;
    if ((!plan->view.pixels && (row_pitch || slice_pitch)) || !plan_pitches(plan, row_pitch, slice_pitch))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    return plan->bytes > machine()->largest_allocation ? CL_INVALID_IMAGE_SIZE : CL_SUCCESS;
}

static cl_int plan_view_of_buffer(Plan *plan, const cl_image_desc *description)
{
    cl_int error = plan_layout(plan, description);
    if (error)
        return error;
    /* Programs describe part of a larger picture, whose last row then lacks its gap. */
    size_t last_gap = plan->view.row_pitch - (size_t)plan->view.width * plan->pixel_bytes;
    return plan->bytes - last_gap > description->mem_object->bytes ? CL_INVALID_IMAGE_SIZE : CL_SUCCESS;
}

/* The orders that OpenCL lets differ, such as sRGBA from RGBA, are not supported. */
static cl_int plan_view_of_image(Plan *plan, const cl_image_desc *description)
{
    const ocl2c_image *parent = &description->mem_object->view;
    if (plan->view.order != parent->order || plan->view.type != parent->type)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (plan->view.width != parent->width || plan->view.height != parent->height ||
        (description->image_row_pitch && description->image_row_pitch != parent->row_pitch))
        return CL_INVALID_IMAGE_DESCRIPTOR;
    plan->view = *parent;
    plan->bytes = description->mem_object->bytes;
    return CL_SUCCESS;
}

static cl_int plan_view(Plan *plan, cl_context context, const cl_image_desc *description, cl_mem_flags *flags)
{
    cl_mem parent = description->mem_object;
    bool is_2d = description->image_type == CL_MEM_OBJECT_IMAGE2D;
    bool views_buffer = is_buffer(parent) && (is_2d || description->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER);
    bool views_image = is_image(parent) && is_2d && parent->type == CL_MEM_OBJECT_IMAGE2D;
    if (!(views_buffer || views_image) || context_of(parent) != context)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (!inherit_flags(parent, flags))
        return CL_INVALID_VALUE;
    if (plan->view.pixels)
        return CL_INVALID_HOST_PTR;
    plan->view.pixels = parent->data;
    return views_buffer ? plan_view_of_buffer(plan, description) : plan_view_of_image(plan, description);
}

static cl_int plan_image(Plan *plan, cl_context context, cl_mem_flags *flags, const cl_image_format *format,
                         const cl_image_desc *description)
{
    cl_int error = check_pixel_format(format);
    if (error || (error = plan_extents(plan, description)))
        return error;
    plan->view.order = (int32_t)format->image_channel_order;
    plan->view.type = (int32_t)format->image_channel_data_type;
    plan->pixel_bytes = pixel_bytes(*format);
    if (description->mem_object || description->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return plan_view(plan, context, description, flags);
    return suits_host_pointer(*flags, plan->view.pixels) ? plan_layout(plan, description) : CL_INVALID_HOST_PTR;
}

static Place place_of(const ocl2c_image *view)
{
    return (Place){view->pixels, view->row_pitch, view->slice_pitch};
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                   const cl_image_format *image_format, const cl_image_desc *image_desc, void *host_ptr,
                                   cl_int *errcode_ret)
{
    Plan plan = {.view.pixels = host_ptr};
    cl_int error = check_creation(context, properties, flags);
    if (error || (error = plan_image(&plan, context, &flags, image_format, image_desc)))
        return refuse(error, errcode_ret);
    Place given = place_of(&plan.view);
    bool copies = host_ptr && (flags & CL_MEM_COPY_HOST_PTR);
    if (copies)
        plan_pitches(&plan, 0, 0);
    cl_mem image = new_memory(context, image_desc->image_type, flags ? flags : CL_MEM_READ_WRITE,
                              copies ? NULL : given.start, plan.bytes, errcode_ret);
    if (!image)
        return NULL;
    image->has_properties = properties;
    image->parent = retain(image_desc->mem_object);
    image->pixel_bytes = plan.pixel_bytes;
    image->view = plan.view;
    image->view.pixels = image->data;
    Extent whole = {plan.view.row_pitch, (size_t)plan.view.height, (size_t)plan.view.depth};
    if (copies)
        run_transfer(box_copy(whole, place_of(&image->view), given));
    return image;
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
    return clCreateImageWithProperties(context, NULL, flags, image_format, image_desc, host_ptr, errcode_ret);
}

/* OpenCL 1.1 had no descriptors, and called a bad pitch a bad size. */
static cl_mem create_old_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                               cl_image_desc description, void *host_pointer, cl_int *errcode_ret)
{
    cl_int error = CL_SUCCESS;
    cl_mem image = clCreateImage(context, flags, format, &description, host_pointer, &error);
    if (errcode_ret)
        *errcode_ret = error == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : error;
    return image;
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format, size_t image_width,
                       size_t image_height, size_t image_row_pitch, void *host_ptr, cl_int *errcode_ret)
{
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, image_width, image_height, .image_row_pitch = image_row_pitch};
    return create_old_image(context, flags, image_format, description, host_ptr, errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format, size_t image_width,
                       size_t image_height, size_t image_depth, size_t image_row_pitch, size_t image_slice_pitch,
                       void *host_ptr, cl_int *errcode_ret)
{
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                                 .image_width = image_width,
                                 .image_height = image_height,
                                 .image_depth = image_depth > 1 ? image_depth : 0, /* this call takes no flat image */
                                 .image_row_pitch = image_row_pitch,
                                 .image_slice_pitch = image_slice_pitch};
    return create_old_image(context, flags, image_format, description, host_ptr, errcode_ret);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type image_type,
                                  cl_uint num_entries, cl_image_format *image_formats, cl_uint *num_image_formats)
{
    if (!is_a(context, KIND_CONTEXT))
        return CL_INVALID_CONTEXT;
    if (!are_memory_flags(flags & ~CL_MEM_KERNEL_READ_AND_WRITE) || !find_image_type(image_type) ||
        (image_formats && !num_entries))
        return CL_INVALID_VALUE;
    cl_uint count = list_pixel_formats(image_formats, image_formats ? num_entries : 0);
    if (num_image_formats)
        *num_image_formats = count;
    return CL_SUCCESS;
}

cl_int clGetImageInfo(cl_mem image, cl_image_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    if (!is_image(image))
        return CL_INVALID_MEM_OBJECT;
    Query query = {param_value_size, param_value, param_value_size_ret};
    const ocl2c_image *view = &image->view;
    switch (param_name) {
    case CL_IMAGE_FORMAT: return ANSWER(query, cl_image_format, view->order, view->type);
    case CL_IMAGE_ELEMENT_SIZE: return ANSWER(query, size_t, image->pixel_bytes);
    case CL_IMAGE_ROW_PITCH: return ANSWER(query, size_t, view->row_pitch);
    case CL_IMAGE_SLICE_PITCH: return ANSWER(query, size_t, has_slices(image->type) ? view->slice_pitch : 0);
    case CL_IMAGE_WIDTH: return ANSWER(query, size_t, view->width);
    case CL_IMAGE_HEIGHT: return ANSWER(query, size_t, find_image_type(image->type)->limits[1] ? view->height : 0);
    case CL_IMAGE_DEPTH: return ANSWER(query, size_t, image->type == CL_MEM_OBJECT_IMAGE3D ? view->depth : 0);
    case CL_IMAGE_ARRAY_SIZE: return ANSWER(query, size_t, has_layers(image->type) ? view->depth : 0);
    case CL_IMAGE_BUFFER: return ANSWER(query, cl_mem, is_buffer(image->parent) ? image->parent : NULL);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES: return ANSWER(query, cl_uint, 0);
    default: return CL_INVALID_VALUE;
    }
}
