// Tells ctest, by the exit status, when no test ran.
#include <gmock/gmock.h>

int main(int argc, char** argv) {
    constexpr int kSkipped = 77;
    testing::InitGoogleMock(&argc, argv);
    const int status = RUN_ALL_TESTS();
    const testing::UnitTest& run = *testing::UnitTest::GetInstance();
    return status == 0 && run.skipped_test_count() == run.test_to_run_count() ? kSkipped : status;
}
