// options: --argument=picture=RGBA,FLOAT --argument=how=CLAMP,NEAREST
kernel void k(read_only image2d_t picture, sampler_t how)
{
    read_imagef(picture, how, (int2)0);
}

/* IR:
kernel k(%0:ptr picture, %1:u32 how)
  private @read_imagef_2d.0: 16 bytes {
  %2:ptr = address @read_imagef_2d.0
  call read_imagef_2d %2, %0, 20:u32, 0:i32, 0:i32
}
*/
