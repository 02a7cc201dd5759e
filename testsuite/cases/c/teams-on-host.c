// Teams and data regions on the host are timed, and so are the host constructs inside them.
int main(void)
{
    int v[8] = {0}, sum = 0;
    // expect: teams 1
#pragma omp teams num_teams(1) reduction(+ : sum)
    // expect: distribute 1
#pragma omp distribute
    for (int i = 0; i < 2; i++)
        // expect: parallel 2
#pragma omp parallel num_threads(1) reduction(+ : sum)
        sum++;

    // expect: target_data 1
#pragma omp target data map(tofrom : v)
    {
        // expect: target 1
#pragma omp target
        v[1] = 7;
        // expect: target_update 1
#pragma omp target update from(v)
        // expect: simd 1
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < 8; i++)
            sum += v[i];
    }
    return sum != 9;
}
