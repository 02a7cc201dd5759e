opari_component(present opari_read opari_table)
