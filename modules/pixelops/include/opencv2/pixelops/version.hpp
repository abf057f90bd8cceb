#ifndef OPENCV_PIXELOPS_VERSION_HPP
#define OPENCV_PIXELOPS_VERSION_HPP

//! @addtogroup pixelops
//! @{

#define PIXELOPS_VERSION_MAJOR 0  //!< The version's first number.
#define PIXELOPS_VERSION_MINOR 1  //!< Its second, which the shared library's name includes.
#define PIXELOPS_VERSION_PATCH 0  //!< Its third.

//! @}

#endif
