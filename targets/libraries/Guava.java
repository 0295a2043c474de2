import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hashing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Guava's BloomFilter, as a pipe server. */
public final class Guava extends WiltPipe<BloomFilter<byte[]>> {
  private BloomFilter<byte[]> measured;
  private int probes;
  private long bits;

  @Override
  protected BloomFilter<byte[]> create(long capacity, double rate, byte[] seed) {
    return BloomFilter.create(Funnels.byteArrayFunnel(), capacity, rate);
  }

  @Override
  protected boolean insert(BloomFilter<byte[]> filter, byte[] key) {
    filter.put(key);
    return true;
  }

  @Override
  protected boolean contains(BloomFilter<byte[]> filter, byte[] key) {
    return filter.mightContain(key);
  }

  @Override
  protected byte[] save(BloomFilter<byte[]> filter) throws IOException {
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    filter.writeTo(saved);
    return saved.toByteArray();
  }

  @Override
  protected BloomFilter<byte[]> load(byte[] saved, byte[] seed) {
    try {
      return BloomFilter.readFrom(new ByteArrayInputStream(saved), Funnels.byteArrayFunnel());
    } catch (IOException refused) {
      return null;
    }
  }

  @Override
  protected boolean merge(BloomFilter<byte[]> into, BloomFilter<byte[]> from) {
    if (!into.isCompatible(from)) return false;
    into.putAll(from);
    return true;
  }

  /** Only the saved header tells the number of probes and of 64-bit words. */
  private void measure(BloomFilter<byte[]> filter) throws IOException {
    ByteBuffer header = ByteBuffer.wrap(save(filter));
    probes = Byte.toUnsignedInt(header.get(1));
    bits = 64L * header.getInt(2);
    measured = filter;
  }

  @Override
  protected long[] locate(BloomFilter<byte[]> filter, byte[] key) throws IOException {
    if (filter != measured) measure(filter);
    ByteBuffer hash = ByteBuffer.wrap(Hashing.murmur3_128().hashBytes(key).asBytes());
    long first = hash.order(ByteOrder.LITTLE_ENDIAN).getLong(), step = hash.getLong();
    long[] positions = new long[probes];
    for (int i = 0; i < probes; i++) positions[i] = ((first + i * step) & Long.MAX_VALUE) % bits;
    return positions;
  }

  public static void main(String[] arguments) throws IOException {
    new Guava().serve();
  }
}
