/* Hashes, checksums and AES. */
#include "analyzer/functions/digest.h"

#include <nettle/aes.h>
#include <nettle/base16.h>
#include <nettle/nettle-meta.h>
#include <nettle/sha2.h>
#include <zlib.h>

#include "analyzer/functions/family.h"

Value digest_of(Arena *arena, int64_t algorithm, Str bytes)
{
    const struct nettle_hash *hash = algorithm == DIGEST_MD5    ? &nettle_md5
                                     : algorithm == DIGEST_SHA1 ? &nettle_sha1
                                     : algorithm == 224         ? &nettle_sha224
                                     : algorithm == 256         ? &nettle_sha256
                                     : algorithm == 384         ? &nettle_sha384
                                     : algorithm == 512         ? &nettle_sha512
                                                                : NULL;
    if (!hash)
        return NULL_VALUE;
    struct sha512_ctx context; /* the largest of them */
    uint8_t digest[SHA512_DIGEST_SIZE];
    hash->init(&context);
    if (bytes.length)
        hash->update(&context, bytes.length, (const uint8_t *)bytes.data);
    hash->digest(&context, hash->digest_size, digest);
    char *text = arena_alloc_raw(arena, BASE16_ENCODE_LENGTH(hash->digest_size));
    base16_encode_update(text, hash->digest_size, digest);
    return value_string((Str){text, BASE16_ENCODE_LENGTH(hash->digest_size)});
}

KERNEL(digest)
{
    return digest_of(site->eval->arena, site->call->variant, args[0].string);
}

KERNEL(sha2)
{
    int64_t bits = args[1].integer ? args[1].integer : 256;
    return bits == DIGEST_MD5 ? NULL_VALUE : digest_of(site->eval->arena, bits, args[0].string);
}

KERNEL(checksum)
{
    return value_integer(
        (int64_t)crc32_z(0, (const Bytef *)args[0].string.data, args[0].string.length));
}

enum { OLD_HASH, MURMUR_HASH };

KERNEL(hive_hash)
{
    int32_t hash = 0;
    for (uint32_t i = 0; i < site->call->count; i++)
        hash = 31 * hash + (site->call->variant == OLD_HASH ? value_hive_hash : value_murmur_hash)(
                               site->call->params[i], args[i]);
    return value_integer(hash);
}

/* Java's default: each block by itself, with PKCS #5 padding. */

static const struct nettle_cipher *cipher_for(Str key)
{
    return key.length == AES128_KEY_SIZE   ? &nettle_aes128
           : key.length == AES192_KEY_SIZE ? &nettle_aes192
           : key.length == AES256_KEY_SIZE ? &nettle_aes256
                                           : NULL;
}

KERNEL(encrypt_aes)
{
    const struct nettle_cipher *cipher = cipher_for(args[1].string);
    if (!cipher)
        return NULL_VALUE;
    size_t padding = AES_BLOCK_SIZE - args[0].string.length % AES_BLOCK_SIZE;
    Buf out = result_buffer(site);
    buf_str(&out, args[0].string);
    buf_repeat(&out, (char)padding, padding);
    struct aes256_ctx context;
    cipher->set_encrypt_key(&context, (const uint8_t *)args[1].string.data);
    cipher->encrypt(&context, out.length, (uint8_t *)out.data, (const uint8_t *)out.data);
    return buffer_value(&out);
}

KERNEL(decrypt_aes)
{
    const struct nettle_cipher *cipher = cipher_for(args[1].string);
    size_t length = args[0].string.length;
    if (!cipher || length % AES_BLOCK_SIZE)
        return NULL_VALUE;
    if (!length)
        return args[0];
    uint8_t *plain = arena_alloc_raw(site->eval->arena, length);
    struct aes256_ctx context;
    cipher->set_decrypt_key(&context, (const uint8_t *)args[1].string.data);
    cipher->decrypt(&context, length, plain, (const uint8_t *)args[0].string.data);
    size_t padding = plain[length - 1];
    if (padding < 1 || padding > AES_BLOCK_SIZE)
        return NULL_VALUE;
    for (size_t i = length - padding; i < length; i++)
        if (plain[i] != padding)
            return NULL_VALUE;
    return value_string((Str){(const char *)plain, length - padding});
}

static const Function functions[] = {
    SCALAR("hash", HIVE_ALL, 0, "int <- [any...", hive_hash,
           "hash(a, b, …): the hash that chooses a bucket in bucketing version 1",
           .variant = OLD_HASH),
    SCALAR("murmur_hash", HIVE_FROM_3, 0, "int <- [any...", hive_hash,
           "murmur_hash(a, b, …): the hash that chooses a bucket in bucketing version 2",
           .variant = MURMUR_HASH),
    SCALAR("md5", HIVE_ALL, STRICT, "string(string) string(binary)", digest,
           "md5(x): the MD5 digest, in hexadecimal", .variant = DIGEST_MD5),
    SCALAR("sha1", HIVE_ALL, STRICT, "string(string) string(binary)", digest,
           "sha1(x): the SHA-1 digest, in hexadecimal", .variant = DIGEST_SHA1),
    SYNONYM("sha", HIVE_ALL, "sha1"),
    SCALAR("sha2", HIVE_ALL, STRICT, "string <- text|binary int32!", sha2,
           "sha2(x, bits): the SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal"),
    SCALAR("crc32", HIVE_ALL, STRICT, "bigint(string) bigint(binary)", checksum,
           "crc32(x): the CRC-32 checksum"),
    SCALAR("aes_encrypt", HIVE_ALL, STRICT, "binary <- text|binary text|binary", encrypt_aes,
           "aes_encrypt(x, key): x encrypted with a key of 16, 24 or 32 bytes"),
    SCALAR("aes_decrypt", HIVE_ALL, STRICT, "binary <- binary text|binary", decrypt_aes,
           "aes_decrypt(bytes, key): the bytes decrypted, or NULL"),
};
DEFINE_FAMILY(digest, functions);
