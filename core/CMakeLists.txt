warpglass_subfolders()
