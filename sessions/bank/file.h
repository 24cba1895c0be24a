/* The bank's file. Each of these sets the bank's fault if it fails.
 *
 * It has a rollback journal and no write-ahead log, so it is one whole file whenever nobody is
 * storing a change, and can be read where nothing may be written. A batch stays in memory until it
 * ends, so others read on meanwhile. */
#pragma once

#include "sessions/bank/inside.h"

/* Connects to what is at the path now, if that is not what the bank is connected to. */
void bank_file_follow(Bank *bank);
void bank_file_close(Bank *bank);

/* In bytes, as it will be once what has been written is stored. */
int64_t bank_file_size(Bank *bank);

/* Within a transaction: that it is a bank of this version, and not cut short. */
void bank_file_check_head(Bank *bank);

/* Reads all of it for damage, unless that has been done. */
void bank_file_check_all(Bank *bank);

/* While there is no file there is none to lock, so those who would make one lock its folder. This
 * does so, unless the file has come by then. */
void bank_file_reserve(Bank *bank);

/* Gives up that lock. With `make`, the bank in memory first becomes the file. */
void bank_file_release(Bank *bank, bool make);
