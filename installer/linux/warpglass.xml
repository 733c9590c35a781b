<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-cuda">
    <comment>CUDA source code</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.cu"/>
    <glob pattern="*.cuh"/>
  </mime-type>
</mime-info>
