/* A star catalogue with tests: "catalogue find|sort|sum SIZE". Compiled with -DIGNORE_CASE, it is a
 * second version, in which a search by name ignores letter case. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char name[24];
    int brightness;
} Star;

static int same_name(const char *a, const char *b)
{
#ifdef IGNORE_CASE
    while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b))
        a++, b++;
    return *a == *b;
#else
    return strcmp(a, b) == 0;
#endif
}

static long find_each(const Star *stars, int count)
{
    long found = 0;
    for (int wanted = 0; wanted < count; wanted++) {
        for (int i = 0; i < count; i++)
            found += same_name(stars[i].name, stars[wanted].name);
    }
    return found;
}

static int by_brightness(const void *a, const void *b)
{
    return ((const Star *)a)->brightness - ((const Star *)b)->brightness;
}

static long sum_brightness(const Star *stars, int count)
{
    long sum = 0;
    for (int i = 0; i < count; i++)
        sum += stars[i].brightness;
    return sum;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const int count = atoi(argv[2]);
    Star *stars = calloc((size_t)count, sizeof(Star));
    for (int i = 0; i < count; i++) {
        snprintf(stars[i].name, sizeof stars[i].name, "Hipparcos %d", i);
        stars[i].brightness = i * 7919 % 1000;
    }
    if (strcmp(argv[1], "sort") == 0)
        qsort(stars, (size_t)count, sizeof(Star), by_brightness);
    const int finds = strcmp(argv[1], "find") == 0;
    printf("%ld\n", finds ? find_each(stars, count) : sum_brightness(stars, count));
    free(stars);
    return 0;
}
