// options: --argument=picture=RGBA,FLOAT
kernel void k(read_only image2d_t picture, global int *a)
{
    *a = get_image_channel_order(picture);
}

/* IR:
kernel k(%0:ptr picture, %1:ptr a) {
  %2:i32 = call get_image_channel_order_2d %0
  store global %1, %2
}
*/
