opari_add_folders()
