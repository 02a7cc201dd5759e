opari_component(compare opari_html opari_present m)
