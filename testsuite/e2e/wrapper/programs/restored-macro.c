/* For Clang, whose -dD does not show what pop_macro brings back. */
#define ALIGNMENT 1
#pragma push_macro("ALIGNMENT")
#undef ALIGNMENT
#define ALIGNMENT 4
#pragma pop_macro("ALIGNMENT")

#pragma pack(ALIGNMENT)
struct packed {
    char first;
    int second;
};

int main(void)
{
    int size = 0;
#pragma omp parallel reduction(max : size)
    size = sizeof(struct packed);
    return size != 5;
}
