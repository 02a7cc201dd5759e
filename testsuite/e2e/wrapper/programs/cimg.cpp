// CImg makes its directives with macros and _Pragma.
#define cimg_display 0
#include <CImg.h>
#include <cstdio>

int main()
{
    cimg_library::cimg::openmp_mode(1);
    cimg_library::CImg<double> image(64, 64);
    for (int i = 0; i < 64 * 64; i++)
        image[i] = i % 17;
    image.sqr();
    std::printf("%.0f\n", image.sum());
}
