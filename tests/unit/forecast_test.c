#include "tests/unit/unit.h"

#include "search/batch/eval/forecast.h"

#include <math.h>

TEST(even_searches_take_their_share_of_the_time)
{
    Underway searches[] = {{0, 2}, {0, 4}, {0, 5}, {0, 7}};
    double seconds = forecast_seconds(&(Workload){20, 84, 200}, 1, searches, 4);
    assert_in_range((int)seconds, 200, 210);
}

TEST(slow_searches_in_flight_count_before_they_end)
{
    Underway searches[] = {{0, 300}, {0, 300}, {0, 290}, {0, 280}};
    assert_true(forecast_seconds(&(Workload){4, 44, 8}, 1, searches, 4) > 2000);
    searches[1].seconds = searches[2].seconds = searches[3].seconds = 1;
    assert_true(forecast_seconds(&(Workload){40, 4, 80}, 1, searches, 4) > 200);
}

TEST(a_variant_that_has_not_begun_leaves_it_unknown)
{
    Workload loads[] = {{3, 7, 3}, {0, 10, 0}};
    assert_true(isnan(forecast_seconds(loads, 2, &(Underway){0, 1}, 1)));
    assert_true(forecast_seconds(loads, 2, &(Underway){1, 60}, 1) > 600);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(even_searches_take_their_share_of_the_time),
        cmocka_unit_test(slow_searches_in_flight_count_before_they_end),
        cmocka_unit_test(a_variant_that_has_not_begun_leaves_it_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
