# What the GPU path needs, in this project's build and in OpenCV's alike.
set(PIXELOPS_OLDEST_CUDA 12.0)

# Architectures before 6.1 lack the dot-product instructions.
set(PIXELOPS_TOO_OLD_ARCHITECTURE "^([1-5][0-9]|60)(-|$)")
