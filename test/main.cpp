// Tells ctest, by the exit status, when every test was skipped.
#include <gmock/gmock.h>

int main(int argc, char** argv) {
    constexpr int kSkipped = 77;
    testing::InitGoogleMock(&argc, argv);
    const int status = RUN_ALL_TESTS();
    const testing::UnitTest& run = *testing::UnitTest::GetInstance();
    return status == 0 && run.successful_test_count() == 0 && run.skipped_test_count() > 0
               ? kSkipped
               : status;
}
