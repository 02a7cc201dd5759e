/* Where Opari's own files are. The tree may have been moved since it was built or installed. */
#ifndef OPARI_BASE_INSTALLATION_H
#define OPARI_BASE_INSTALLATION_H

/* The absolute path of a part of the tree, such as "lib" or "bin/opari". Free it with g_free. */
char *installation_path(const char *part);

#endif
